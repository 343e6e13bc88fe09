# Neo4j with its Browser, the API and the worker. See docs/guides/deploy.md.
name: asergraph

x-asergraph: &asergraph
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  stop_grace_period: 30s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  volumes:
    - data:/data
    - cache:/home/asergraph/.cache
  depends_on:
    neo4j:
      condition: service_healthy

x-environment: &environment
  ASERGRAPH_NEO4J_URI: bolt://neo4j:7687
  ASERGRAPH_NEO4J_PASSWORD: ${ASERGRAPH_NEO4J_PASSWORD:?set it in docker/.env to 8 or more characters with no slash}
  ASERGRAPH_PARSER: ${ASERGRAPH_PARSER:-builtin}

services:
  neo4j:
    image: neo4j:2026.10.2
    restart: unless-stopped
    stop_grace_period: 60s
    environment:
      NEO4J_AUTH: neo4j/${ASERGRAPH_NEO4J_PASSWORD:?set it in docker/.env to 8 or more characters with no slash}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_bolt_advertised__address: localhost:${ASERGRAPH_BOLT_PORT:-7687}
      NEO4J_server_memory_heap_max__size: ${ASERGRAPH_NEO4J_HEAP:-2g}
      NEO4J_server_memory_pagecache_size: ${ASERGRAPH_NEO4J_PAGECACHE:-1g}
    ports:
      - 127.0.0.1:${ASERGRAPH_BROWSER_PORT:-7474}:7474
      - 127.0.0.1:${ASERGRAPH_BOLT_PORT:-7687}:7687
    volumes:
      - neo4j-data:/data
      - neo4j-logs:/logs
    healthcheck:
      test: [CMD, wget, -q, -O, /dev/null, "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 5
      start_period: 90s

  api:
    <<: *asergraph
    # Requests to a published port do not come from the container's loopback, so keyless reads must be allowed.
    # The port is published only on the host's loopback, and --allowed-host prevents DNS rebinding.
    command:
      - serve
      - --host=0.0.0.0
      - --port=8000
      - --no-worker
      - --public-read-only
      - --public-sentences
      - --allowed-host=localhost
    environment:
      <<: *environment
      ASERGRAPH_API_KEY: ${ASERGRAPH_API_KEY:-}
      ASERGRAPH_NEO4J_BROWSER: http://localhost:${ASERGRAPH_BROWSER_PORT:-7474}/browser/
    ports:
      - 127.0.0.1:${ASERGRAPH_PORT:-8000}:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health', timeout=8)"]
      interval: 10s
      timeout: 10s
      retries: 3
      start_period: 90s  # a new graph's indexes are created first

  worker:
    <<: *asergraph
    command: [worker]
    environment: *environment
    healthcheck:
      test: [CMD, asergraph, worker, --check]
      interval: 30s
      timeout: 10s
      retries: 3
      start_period: 30s

volumes:
  data:
  cache:
  neo4j-data:
  neo4j-logs:
