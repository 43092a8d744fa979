# One image holds the sync command and the operator.

# All that this stage hands on is /rootfs, so hack/build-image.sh can put a
# directory built on the host in its place.
FROM --platform=$BUILDPLATFORM docker.io/library/golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETARCH
ARG VERSION=dev
RUN CGO_ENABLED=0 GOARCH=$TARGETARCH go build -ldflags="-s -w -X main.version=$VERSION" \
      -o /rootfs/ ./cmd/drivesync ./cmd/drivesync-operator \
 && mkdir -p /rootfs/etc/ssl/certs /rootfs/usr/share \
 && cp /etc/ssl/certs/ca-certificates.crt /rootfs/etc/ssl/certs/ \
 && cp "$(go env GOROOT)/lib/time/zoneinfo.zip" /rootfs/usr/share/

FROM scratch
LABEL org.opencontainers.image.title="DriveSync" \
      org.opencontainers.image.description="Keeps a Kubernetes volume equal to a Google Drive folder" \
      org.opencontainers.image.licenses="Apache-2.0"
COPY --from=build /rootfs /
ENV ZONEINFO=/usr/share/zoneinfo.zip
USER 65123:65123
ENTRYPOINT ["/drivesync"]
