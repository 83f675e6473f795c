# A whole cluster on one machine. docs/operating.md says how to make the .env file and the tls folder that it needs.
name: showring

x-settings: &settings
  SHOWRING_DATABASE: postgresql://showring:${POSTGRES_PASSWORD:?choose a password}@postgres/showring
  SHOWRING_REDIS: redis://:${REDIS_PASSWORD:?choose a password}@redis:6379/0
  SHOWRING_ADVERTISE: https://${PUBLIC_HOST:?give the name on the certificate}:7420
  SHOWRING_DASHBOARD_URL: https://${PUBLIC_HOST:?give the name on the certificate}
  SHOWRING_REFEREE: referee-1:7420,referee-2:7420
  # Docker's own networks. No role's port is published, so only the proxy brings callers from outside.
  SHOWRING_TRUSTED_PROXIES: 10.0.0.0/8,172.16.0.0/12,192.168.0.0/16
  SHOWRING_METRICS: 0.0.0.0:9420
  SHOWRING_LOG_JSON: "true"

x-role: &role
  build: {context: .., dockerfile: deploy/Dockerfile}
  environment: *settings
  # Only for admin.token, which whichever role starts first writes.
  volumes: ["data:/var/lib/showring"]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}
  healthcheck:
    test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9420/readyz', timeout=5)"]
    start_period: 1m
  init: true
  restart: unless-stopped
  stop_grace_period: 30s

services:
  referee-1: {<<: *role, command: showring serve --role referee}
  referee-2: {<<: *role, command: showring serve --role referee}
  worker-1: {<<: *role, command: showring serve --role worker}
  worker-2: {<<: *role, command: showring serve --role worker}
  scheduler: {<<: *role, command: showring serve --role scheduler}
  dashboard: {<<: *role, command: showring serve --role dashboard}
  house: {<<: *role, command: showring serve --role house}
  host:
    <<: *role
    command: showring serve --role host
    # Docker's defaults forbid the namespaces that bubblewrap makes. Without them, uploads are refused.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

  proxy:
    image: nginx:stable
    ports: ["443:443", "7420:7420"]
    volumes:
      - ./nginx-main.conf:/etc/nginx/nginx.conf:ro
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - ./tls:/etc/showring/tls:ro
    # nginx looks their addresses up only as it starts.
    depends_on:
      referee-1: {condition: service_started, restart: true}
      referee-2: {condition: service_started, restart: true}
      dashboard: {condition: service_started, restart: true}
    restart: unless-stopped

  postgres:
    image: postgres:15
    command: postgres -c max_connections=300
    environment:
      POSTGRES_USER: showring
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, showring]
      interval: 5s
    restart: unless-stopped

  redis:
    image: redis:7
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?choose a password}"]
    restart: unless-stopped

  prometheus:
    image: prom/prometheus:v2.53.0
    volumes: ["./prometheus:/etc/prometheus:ro", "prometheus:/prometheus"]
    restart: unless-stopped

  grafana:
    image: grafana/grafana:11.2.0
    ports: ["127.0.0.1:3000:3000"]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?choose a password}
    volumes:
      - ./grafana/datasource.yml:/etc/grafana/provisioning/datasources/showring.yml:ro
      - ./grafana/provider.yml:/etc/grafana/provisioning/dashboards/showring.yml:ro
      - ./grafana/showring.json:/etc/showring/dashboards/showring.json:ro
    restart: unless-stopped

volumes: {data: {}, postgres: {}, prometheus: {}}
