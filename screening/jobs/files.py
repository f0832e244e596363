"""Files kept in the database, so that every machine sees them and erasure reaches them."""

import io
import mimetypes
import tempfile
from collections.abc import Iterator
from datetime import timedelta
from typing import IO

from django.conf import settings
from django.http import StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from screening.records.models.accounts import Account
from screening.records.models.jobs import Chunk, Job, StoredFile

CHUNK_BYTES = 1024 * 1024


def save_file(
    source: IO[bytes],
    *,
    name: str,
    owner: Account | None,
    content_type: str = "",
    job: Job | None = None,
) -> StoredFile:
    """Each chunk is its own write, so that a large file does not keep a visit waiting."""
    stored = StoredFile.objects.create(
        name=name[-255:],
        content_type=content_type or mimetypes.guess_type(name)[0] or "application/octet-stream",
        size=source.seek(0, io.SEEK_END),
        owner=owner,
        job=job,
        expires_at=timezone.now() + timedelta(hours=settings.FILE_HOURS),
    )
    source.seek(0)
    while content := source.read(CHUNK_BYTES):
        Chunk.objects.create(file=stored, content=content)
    return stored


def contents(stored: StoredFile) -> Iterator[bytes]:
    """Raises StoredFile.DoesNotExist, rather than end early, if the file is removed meanwhile."""
    last = size = 0
    while size < stored.size:
        chunk = stored.chunks.filter(pk__gt=last).order_by("pk").first()
        if chunk is None:
            raise StoredFile.DoesNotExist
        last, size = chunk.pk, size + len(chunk.content)
        yield bytes(chunk.content)


def open_file(stored: StoredFile) -> IO[bytes]:
    """A seekable copy, which has no name on disk and goes when it is closed."""
    copy = tempfile.TemporaryFile()  # noqa: SIM115
    copy.writelines(contents(stored))
    copy.seek(0)
    return copy


def file_response(stored: StoredFile) -> StreamingHttpResponse:
    headers = {
        "Content-Length": stored.size,
        "Content-Disposition": content_disposition_header(True, stored.name),
    }
    return StreamingHttpResponse(
        contents(stored), content_type=stored.content_type, headers=headers
    )
