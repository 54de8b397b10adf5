# Two images, built from the top of the repository:
#
#   docker build -f deploy/Dockerfile --target server -t intray .
#   docker build -f deploy/Dockerfile --target worker -t intray-worker .

FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH
RUN GOOS=$TARGETOS GOARCH=$TARGETARCH .tools/dist --into /out

# Add your projects' toolchains in an image that starts FROM this one.
FROM node:22-trixie-slim AS worker
RUN apt-get update \
 && apt-get install -y --no-install-recommends bubblewrap ca-certificates gh git openssh-client procps socat tini \
 && rm -rf /var/lib/apt/lists/* \
 && useradd --uid 10001 --user-group --create-home --shell /bin/bash intray
# The agents come in the versions that Intray is tested with.
RUN --mount=source=.tools/package.json,target=/tmp/tools.json \
    npm install --global --no-audit --no-fund $(node --print \
      '["@anthropic-ai/claude-code", "@openai/codex"].map(name => name + "@" + require("/tmp/tools.json").devDependencies[name]).join(" ")') \
 && npm cache clean --force \
 && claude --version && codex --version
COPY --from=build /out/intray /usr/local/bin/
COPY --from=build /out/THIRD-PARTY-LICENSES /usr/share/doc/intray/
USER 10001:10001
WORKDIR /home/intray
ENV HOME=/home/intray INTRAY_ALLOW_SLEEP=true
# tini reaps the processes that agents leave behind.
ENTRYPOINT ["tini", "--", "intray"]
CMD ["worker"]

FROM alpine:3.23 AS server
RUN apk add --no-cache ca-certificates && adduser -D -u 10001 intray
COPY --from=build /out/intray /usr/local/bin/
COPY --from=build /out/THIRD-PARTY-LICENSES /usr/share/doc/intray/
USER 10001:10001
WORKDIR /home/intray
ENV HOME=/home/intray INTRAY_ADDR=:7700
EXPOSE 7700
HEALTHCHECK --interval=10s --start-period=5m CMD ["wget", "-q", "-Y", "off", "-O", "/dev/null", "http://127.0.0.1:7700/readyz"]
ENTRYPOINT ["intray"]
CMD ["serve"]
