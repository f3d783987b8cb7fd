# Rollscope for a host with an NVIDIA GPU: see docs/guides/install.md.

# A "runtime" image has glibc and NVRTC. Its major version of CUDA must be no newer than the host's driver.
ARG CUDA_IMAGE=nvidia/cuda:12.8.1-runtime-ubuntu24.04

FROM golang:1.26-bookworm AS go

FROM node:20-bookworm AS build
COPY --from=go /usr/local/go /usr/local/go
ENV PATH=/usr/local/go/bin:$PATH
WORKDIR /src
COPY . .
RUN make install DESTDIR=/staged

FROM $CUDA_IMAGE
COPY --from=build /staged/usr/local /usr/local
RUN useradd --create-home --home-dir /data rollscope
USER rollscope
# It holds the jobs, the token and the compiled kernels.
VOLUME /data
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["rollscope"]
CMD ["serve", "--addr", "0.0.0.0:8080", "--no-open"]
