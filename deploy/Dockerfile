# From the project's root: docker build --file deploy/Dockerfile .
FROM python:3.11-slim-bookworm

# For hosted bots: the sandbox, and the languages that they may be written in.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap libseccomp2 \
        cargo default-jdk-headless g++ golang-go make nodejs rustc \
    && rm -r /var/lib/apt/lists/* \
    && useradd --system --create-home --home-dir /var/lib/showring showring

RUN --mount=target=/source pip install --no-cache-dir --constraint /source/constraints.txt /source

USER showring
ENV SHOWRING_DATA=/var/lib/showring SHOWRING_LISTEN=0.0.0.0:7420 SHOWRING_WEB=0.0.0.0:8420
VOLUME /var/lib/showring
EXPOSE 7420 8420
CMD ["showring", "serve"]
