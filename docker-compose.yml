# Intray on one machine. docs/deploying.md says how to make .env and sign in.
name: intray

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  stop_grace_period: 30s

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: intray
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env, made with openssl rand -hex 32}
    shm_size: 256mb
    volumes: [postgres:/var/lib/postgresql/data]
    networks: [database]
    healthcheck:
      # Over TCP, since the server that sets up a new cluster answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=intray]
      interval: 2s
      start_period: 5m

  server:
    <<: *confined
    build: {context: ., dockerfile: deploy/Dockerfile, target: server}
    depends_on:
      postgres: {condition: service_healthy}
    environment:
      INTRAY_DATABASE_URL: postgres://intray@postgres/intray?sslmode=disable
      PGPASSWORD: ${POSTGRES_PASSWORD:?put it in .env, made with openssl rand -hex 32}
      INTRAY_SECRET_KEY: ${INTRAY_SECRET_KEY:?put it in .env, made with openssl rand -hex 32}
      INTRAY_EMAIL: ${INTRAY_EMAIL:?put the email of the first owner in .env}
      INTRAY_PUBLIC_URL: ${INTRAY_PUBLIC_URL:-http://localhost:7700}
    # Any other setting, such as INTRAY_OIDC_ISSUER.
    env_file: [{path: server.env, required: false}]
    ports: ["127.0.0.1:7700:7700"]
    read_only: true
    tmpfs: [/tmp]
    networks: [default, database]

  worker:
    <<: *confined
    profiles: [worker]
    build: {context: ., dockerfile: deploy/Dockerfile, target: worker}
    depends_on: [server]
    hostname: intray-worker
    environment:
      INTRAY_URL: http://server:7700
    # INTRAY_TOKEN, and any other setting or model key.
    env_file: [{path: worker.env, required: false}]
    volumes: [worker:/home/intray]

networks:
  # Agents can't reach it.
  database: {internal: true}

volumes:
  postgres:
  worker:
