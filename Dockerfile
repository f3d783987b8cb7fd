# Rollscope for a host with an NVIDIA GPU: see docs/guides/install.md.

# Only NVRTC is taken from this "runtime" image, so its major version of CUDA is all that the host's driver must support.
ARG CUDA_IMAGE=nvidia/cuda:12.8.1-runtime-ubuntu24.04

FROM $CUDA_IMAGE AS cuda
RUN mkdir /nvrtc && cp -P /usr/local/cuda/lib64/libnvrtc.so* /usr/local/cuda/lib64/libnvrtc-builtins.so* /nvrtc

FROM golang:1.26-bookworm AS go

FROM node:20-bookworm AS build
COPY --from=go /usr/local/go /usr/local/go
ENV PATH=/usr/local/go/bin:$PATH
WORKDIR /src
COPY . .
RUN make install DESTDIR=/staged

# NVIDIA's own images set NVIDIA_REQUIRE_CUDA, with which the Container Toolkit refuses a GeForce driver older than their CUDA.
FROM ubuntu:24.04
ENV NVIDIA_VISIBLE_DEVICES=all NVIDIA_DRIVER_CAPABILITIES=compute,utility
COPY --from=cuda /nvrtc /usr/local/cuda/lib64
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /staged/usr/local /usr/local
RUN useradd --create-home --home-dir /data rollscope
USER rollscope
# It holds the jobs, the token and the compiled kernels.
VOLUME /data
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["rollscope"]
CMD ["serve", "--addr", "0.0.0.0:8080", "--no-open"]
