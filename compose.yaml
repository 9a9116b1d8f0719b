# Levelchat behind HTTPS, with PostgreSQL, Redis and a worker: see docs/operations.md.
x-levelchat: &levelchat
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    LEVELCHAT_URL: ${LEVELCHAT_URL:?put it in .env}
    LEVELCHAT_SECRET_KEY: ${LEVELCHAT_SECRET_KEY:?put it in .env}
    LEVELCHAT_DATABASE_URL: postgresql://levelchat:${POSTGRES_PASSWORD}@postgres/levelchat
    LEVELCHAT_REDIS_URL: redis://redis/0
    # Only the proxy has a port, so whatever reaches a web process from these networks is it.
    LEVELCHAT_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  volumes: [levelchat:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *levelchat
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]

  worker:
    <<: *levelchat
    command: worker
    stop_grace_period: 1m

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${LEVELCHAT_URL} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: [caddy:/data]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: levelchat
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1]
      interval: 2s
      retries: 30

  redis:
    image: redis:8
    restart: unless-stopped
    # Recordings pass through it, and nothing in it needs to outlive it.
    command: [redis-server, --save, "", --appendonly, "no"]

volumes:
  levelchat:
  postgres:
  caddy:
