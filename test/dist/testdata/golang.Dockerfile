# Stands in for the golang image, which needs a registry. The host's toolchain
# and caches are mounted where these variables say.
FROM scratch
COPY debian/busybox-static/bin/busybox /bin/busybox
COPY conda/ca-certificates/ssl/cacert.pem /etc/ssl/certs/ca-certificates.crt
RUN ["/bin/busybox", "--install", "-s", "/bin"]
RUN mkdir -m 1777 /tmp
ARG GOROOT GOMODCACHE GOCACHE
ENV PATH=$GOROOT/bin:/bin GOMODCACHE=$GOMODCACHE GOCACHE=$GOCACHE GOPROXY=off
