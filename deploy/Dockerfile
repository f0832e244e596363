# Build from the project's root: docker build -f deploy/Dockerfile .
FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        fonts-noto-core libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 \
    && rm -rf /var/lib/apt/lists/*
RUN --mount=type=bind,target=/source,rw pip install --no-cache-dir /source
RUN useradd --system --create-home memorycheck \
    && install -d -o memorycheck -m 700 /data /data/backups

USER memorycheck
ENV DATA_DIR=/data
EXPOSE 8000
ENTRYPOINT ["memorycheck"]
CMD ["serve", "--host", "0.0.0.0"]
