# A NATS server, workers and a coordinator on one machine. docs/workers.md explains it.
#
#   export QUEUE_PASSWORD="p$(openssl rand -hex 16)"
#   docker compose up -d --build --scale worker=3
#   docker compose run --rm coordinator crawl example.com
name: renderscope

x-renderscope: &renderscope
  image: renderscope
  environment:
    RENDERSCOPE_QUEUE: nats://nats:4222
    RENDERSCOPE_QUEUE_USER: renderscope
    RENDERSCOPE_QUEUE_PASSWORD: ${QUEUE_PASSWORD:?set QUEUE_PASSWORD to a secret}
  depends_on:
    nats:
      condition: service_healthy

services:
  nats:
    image: docker.io/library/nats:2-alpine
    command: [--jetstream, --store_dir, /data, --http_port, "8222", --user, renderscope, --pass, "${QUEUE_PASSWORD:?set QUEUE_PASSWORD to a secret}"]
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      retries: 15
    restart: unless-stopped

  worker:
    <<: *renderscope
    build: .
    command: [worker, --listen, "9464"]
    healthcheck:
      # The image has no HTTP client.
      test: [CMD, bash, -c, 'exec 3<>/dev/tcp/127.0.0.1/9464 && printf "GET /healthz HTTP/1.0\r\n\r\n" >&3 && grep -q "^HTTP/1.. 200" <&3']
      interval: 10s
    deploy:
      replicas: 2
    # Time to finish the open pages.
    stop_grace_period: 90s
    restart: unless-stopped

  coordinator:
    <<: *renderscope
    # It runs once for each crawl, and not with "up".
    profiles: [crawl]
    volumes:
      - .:/work
    stop_grace_period: 90s
