# The runtime image that make package embeds in the Function, for those who build with Docker.
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
ARG TARGETARCH
RUN --mount=target=. --mount=type=cache,target=/go/pkg/mod --mount=type=cache,target=/root/.cache/go-build \
    CGO_ENABLED=0 GOOS=linux GOARCH=$TARGETARCH go build -trimpath -ldflags='-s -w' -o /function-materialize ./cmd/function-materialize

# The program is static, embeds its time zones, and trusts only the certificates that it is given.
FROM scratch
COPY --from=build /function-materialize /function-materialize
USER 65532:65532
EXPOSE 9443 8080
ENTRYPOINT ["/function-materialize"]
