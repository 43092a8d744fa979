# For test pods, and, in place of "pause", for every pod's sandbox.
FROM scratch
COPY bin/busybox /bin/busybox
RUN ["/bin/busybox", "--install", "-s", "/bin"]
RUN mkdir -m 1777 /tmp
ENV PATH=/bin
CMD ["sleep", "2147483647"]
