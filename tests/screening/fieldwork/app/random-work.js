// Queues records, then syncs. Gives everyone's steps before and after.
// Each turn is some numbers from 0 to 1, by which she picks a person and something that she can do.
export async function work(app, { pin, turns, checks }) {
  const book = await app.unlock((await app.allVaults())[0], pin);
  const [village, facility] = [book.setup.villages[0].id, book.setup.facilities[0].id];
  const details = { village, sex: "female", age: 82, consent: "own", consent_version: 1 };
  for (let number = 0; number < 30; number++) {
    const name = `Person ${number}`;
    await book.queue({ id: app.newId(), name }, { kind: "registered", name, ...details });
  }
  for (const turn of turns) {
    const pick = (options) => options[Math.floor(turn.pop() * options.length)];
    const person = pick([...app.peopleOf(book).values()]);
    const { facts, steps } = app.historyFor(person);
    const [referral, earlier] = [pick(app.referralsFor(person))?.referral, pick(person.screenings)];
    const [form, answers] = pick(checks);
    const check = (id) =>
      app.checkRecord(book, person, { id, form, form_version: 1, answers }, id === earlier?.id);
    const slip = { facility, due_on: app.addDays(book.today(), pick([0, 3, 14])) };
    const oneTap = Object.entries(app.pack.choices).filter(
      ([kind]) => referral || kind !== "followed_up",
    );
    const [kind, values] = pick(oneTap);
    const tapped = {
      kind,
      value: pick(Object.keys(values)),
      ...(/^f/.test(kind) && { referral: referral ?? null }),
    };
    await book.queueAll([
      pick([
        check(app.newId()),
        check(earlier?.form === form ? earlier.id : app.newId()),
        [person, tapped],
        [person, tapped],
        [
          person,
          {
            kind: "referred",
            screening: earlier?.id ?? null,
            code: "AAAAAA",
            reason: "Worried",
            ...slip,
          },
        ],
        [person, referral ? { kind: "referral_changed", referral, ...slip } : { kind: "returned" }],
        [
          person,
          { kind: "need_ended", reason: "Seen", facts: steps.slice(0, 1).map(({ fact }) => fact) },
        ],
        [person, { kind: "undone", fact: pick(facts.slice(-3)).id }],
      ]),
    ]);
  }
  const all = () =>
    Object.fromEntries(
      [...app.peopleOf(book)].map(([id, person]) => [
        id,
        app.historyFor(person).steps.map(({ step, why, due, urgent }) => [step, why, due, urgent]),
      ]),
    );
  const before = all();
  const syncer = new app.Syncer(book);
  await new Promise((resolve) => syncer.addEventListener("state", resolve));
  syncer.stop();
  return { before, after: all(), unsent: [...book.outbox.values(), ...book.accepted.values()] };
}
