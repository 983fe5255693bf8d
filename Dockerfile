# docker build --target simulator -t orebound .
# docker build --target minerl --build-arg MINERL_WHEEL=URL -t orebound-minerl .

FROM eclipse-temurin:8-jdk-jammy AS jdk

FROM python:3.11-slim-bookworm AS base
# The competition's user.
RUN useradd --create-home --uid 1001 aicrowd \
    && install -d -o aicrowd -g aicrowd /home/aicrowd/orebound
USER 1001
WORKDIR /home/aicrowd/orebound
ENV PATH=/home/aicrowd/venv/bin:$PATH PIP_NO_CACHE_DIR=1
COPY --chown=1001:1001 . .
RUN python -m venv /home/aicrowd/venv \
    && pip install --requirement requirements.txt --editable .
CMD ["python", "train.py"]

FROM base AS minerl
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
USER 0
# Debian has no JDK 8, so that one line of apt.txt comes from another image.
COPY --from=jdk /opt/java/openjdk /opt/java/openjdk
RUN apt-get update \
    && grep -v openjdk apt.txt | xargs apt-get install --yes --no-install-recommends \
    && rm -rf /var/lib/apt/lists/*
USER 1001
ENV JAVA_HOME=/opt/java/openjdk PATH=/opt/java/openjdk/bin:$PATH
ENV OREBOUND_BACKEND=minerl MINERL_HEADLESS=1
ARG MINERL_WHEEL=""
RUN ./postBuild

# Last, so that it is the default target.
FROM base AS simulator
