# From the repository's root: docker build -f docker/Dockerfile -t asergraph .
FROM python:3.14-slim AS build
RUN pip install --no-cache-dir uv
COPY . /src
WORKDIR /src
RUN uv venv /opt/asergraph \
    && uv pip install --python /opt/asergraph --no-cache --compile-bytecode \
        --constraints requirements.lock ".[train,stanza]"

FROM python:3.14-slim
RUN useradd --uid 10001 --create-home asergraph \
    && install -d -m 0700 -o asergraph -g asergraph /data /home/asergraph/.cache
COPY --from=build /opt/asergraph /opt/asergraph
ENV PATH=/opt/asergraph/bin:$PATH \
    ASERGRAPH_DATA=/data \
    PYTHONUNBUFFERED=1
USER 10001
WORKDIR /home/asergraph
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["asergraph"]
# This refuses to start without ASERGRAPH_API_KEY or --public-read-only.
CMD ["serve", "--host", "0.0.0.0"]
