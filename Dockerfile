# Purport as Home Assistant's conversation agent, for amd64 and arm64. Numba has no wheels for Alpine.
FROM python:3.13-bookworm AS build
COPY pyproject.toml hatch_build.py README.md LICENSE /source/
COPY scripts/prebuild.py /source/scripts/
COPY src /source/src
# The machine that runs the image may have an older processor than the one that builds it.
ENV PURPORT_PROCESSOR=generic
RUN python -m venv /opt/purport && /opt/purport/bin/pip install --no-cache-dir '/source[home-assistant]'

FROM python:3.13-slim-bookworm
COPY --from=build /opt/purport /opt/purport
ENV PATH=/opt/purport/bin:$PATH
RUN useradd --uid 10001 --no-create-home purport && install -d -o purport /data
USER 10001
EXPOSE 10500
ENTRYPOINT ["python", "-m", "purport.cli.container"]
