# From the root of a checkout: docker build -f docker/Dockerfile -t freshet .
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /src
COPY . .
RUN mvn --batch-mode --no-transfer-progress -Dquick -Ppackages -Dmaven.test.skip -Dmaven.javadoc.skip package \
    && mkdir /opt/freshet \
    && tar -xzf cli/target/freshet-*.tar.gz -C /opt/freshet --strip-components=1

FROM eclipse-temurin:17-jre-noble
RUN apt-get update \
    && apt-get install -y --no-install-recommends curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --create-home freshet \
    && install -d -o freshet -g freshet -m 0700 /data
COPY --from=build /opt/freshet /opt/freshet
ENV PATH=/opt/freshet/bin:$PATH
# The first start archives classes, which every container then shares.
RUN freshet --version

USER 10001:10001
WORKDIR /data
VOLUME /data
# Senders, table services, HTTP.
EXPOSE 7420 7421 7422

# With TLS and a token, set FRESHET_HEALTH_URL to https://127.0.0.1:7422/health, and FRESHET_TOKEN.
# The certificate is not checked, as it names the host and the call never leaves the container.
ENV FRESHET_HEALTH_URL=http://127.0.0.1:7422/health
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
    CMD curl --fail --silent --show-error --insecure ${FRESHET_TOKEN:+--oauth2-bearer "$FRESHET_TOKEN"} "$FRESHET_HEALTH_URL" || exit 1

ENTRYPOINT ["freshet"]
CMD ["run", "/etc/freshet/pipeline.yaml", "--data-dir", "/data", "--listen", "0.0.0.0:7420", "--http", "0.0.0.0:7422"]
