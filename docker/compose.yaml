# source ─binlog─▶ agent ─▶ staging ─▶ services ─▶ warehouse. See docs/operating/deploying.md.
# Only the dashboard is published, and only on loopback, which is why --insecure will do here.
name: freshet

x-freshet: &freshet
  build: {context: .., dockerfile: docker/Dockerfile}
  restart: unless-stopped
  stop_grace_period: 2m

x-mysql: &mysql
  image: mysql:8.4
  restart: unless-stopped
  healthcheck:
    # Over TCP, which the server opens only after its first scripts have run.
    test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
    interval: 5s
    start_period: 2m

services:
  source:
    <<: *mysql
    environment:
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
      MYSQL_DATABASE: shop
      MYSQL_USER: freshet
      MYSQL_PASSWORD: ${SOURCE_PASSWORD:?choose a password for the source}
    volumes:
      - source:/var/lib/mysql
      - ./source.sql:/docker-entrypoint-initdb.d/source.sql:ro

  warehouse:
    <<: *mysql
    command: [--local-infile=1, --skip-log-bin]
    environment:
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
      MYSQL_DATABASE: dw
      MYSQL_USER: freshet
      MYSQL_PASSWORD: ${WAREHOUSE_PASSWORD:?choose a password for the warehouse}
    volumes:
      - warehouse:/var/lib/mysql

  services:
    <<: *freshet
    command: [warehouse, /etc/freshet/pipeline.yaml, --data-dir, /data, --listen, "0.0.0.0:7421", --insecure]
    environment:
      WAREHOUSE_URL: jdbc:mysql://warehouse:3306/dw
      WAREHOUSE_PASSWORD: ${WAREHOUSE_PASSWORD:?choose a password for the warehouse}
    volumes:
      - ./pipeline.yaml:/etc/freshet/pipeline.yaml:ro
    healthcheck:
      test: [CMD, bash, -c, "exec 3<>/dev/tcp/127.0.0.1/7421"]
    depends_on:
      warehouse: {condition: service_healthy}

  staging:
    <<: *freshet
    command: [run, /etc/freshet/pipeline.yaml, --data-dir, /data, --listen, "0.0.0.0:7420", --http, "0.0.0.0:7422", --insecure]
    environment:
      SERVICES_URL: http://services:7421
    volumes:
      - ./pipeline.yaml:/etc/freshet/pipeline.yaml:ro
      - staging:/data
    ports: ["127.0.0.1:7422:7422"]
    depends_on:
      services: {condition: service_healthy}

  agent:
    <<: *freshet
    command: [agent, /etc/freshet/pipeline.yaml, --data-dir, /data, --to, "staging:7420"]
    environment:
      SOURCE_URL: jdbc:mysql://source:3306/shop
      SOURCE_PASSWORD: ${SOURCE_PASSWORD:?choose a password for the source}
    volumes:
      - ./pipeline.yaml:/etc/freshet/pipeline.yaml:ro
      - agent:/data
    # It listens on no port. The dashboard shows its lag.
    healthcheck: {disable: true}
    depends_on:
      source: {condition: service_healthy}
      # The staging area is healthy only while the agent reports, and the agent waits for it by itself.
      staging: {condition: service_started}

volumes:
  source:
  warehouse:
  staging:
  agent:
