# Web servers and a worker on PostgreSQL and Redis, behind Caddy. See docs/deployment.md.
name: memorycheck

x-memorycheck: &memorycheck
  build: {context: .., dockerfile: deploy/Dockerfile}
  restart: unless-stopped
  # Any other setting may be added to this file.
  env_file: .env
  environment:
    SECRET_KEY: ${SECRET_KEY:?set it in deploy/.env}
    DATABASE_URL: postgres://memorycheck:${POSTGRES_PASSWORD}@postgres/memorycheck
    REDIS_URL: redis://redis:6379/0
    TRUSTED_PROXIES: 172.29.71.2
  # Whichever starts first after an upgrade backs up, before it migrates.
  volumes: ["backups:/data/backups"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *memorycheck
    deploy: {replicas: 2}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      start_period: 60s

  worker:
    <<: *memorycheck
    command: [worker]

  postgres:
    image: postgres:15
    restart: unless-stopped
    # By default its log quotes the row of any statement that fails.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: memorycheck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in deploy/.env}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=memorycheck]
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    # It holds only hints and counters.
    command: [redis-server, --save, ""]

  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      PUBLIC_URL: ${PUBLIC_URL:?set it in deploy/.env}
      UPSTREAMS: web:8000
    ports: ["80:80", "443:443"]
    volumes: ["./Caddyfile:/etc/caddy/Caddyfile:ro", "caddy:/data"]
    networks:
      default: {ipv4_address: 172.29.71.2}

networks:
  default:
    ipam:
      config: [{subnet: 172.29.71.0/24, ip_range: 172.29.71.128/25, gateway: 172.29.71.1}]

volumes:
  backups:
  caddy:
  postgres:
