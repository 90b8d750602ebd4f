# Settings go in .env, beside this file. docs/deployment.md has the steps.
services:
  siteaudit:
    build: .
    env_file: .env
    environment:
      SITEAUDIT_DATABASE_URL: postgresql://siteaudit:${POSTGRES_PASSWORD:?set it in .env}@database/siteaudit
      # Your proxy's connections arrive from Docker's gateway, which is not loopback.
      SITEAUDIT_TRUSTED_PROXIES: ${SITEAUDIT_TRUSTED_PROXIES:-1}
    # For a proxy on this machine. Docker would open any other address past the firewall.
    ports: ["127.0.0.1:8000:8000"]
    volumes: ["state:/var/lib/siteaudit"]
    depends_on:
      database:
        condition: service_healthy
    restart: unless-stopped
    # Running jobs get 25 seconds to finish.
    stop_grace_period: 30s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  database:
    image: postgres:17
    environment:
      POSTGRES_USER: siteaudit
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, which the server refuses until its first set-up is done.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, siteaudit]
      interval: 5s
      retries: 12
    restart: unless-stopped

volumes:
  state:
  database:
