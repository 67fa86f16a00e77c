# Purport as Home Assistant's conversation agent, for amd64 and arm64. Numba has no wheels for Alpine.
FROM python:3.13-slim-bookworm AS build
COPY pyproject.toml README.md LICENSE /source/
COPY src /source/src
RUN python -m venv /opt/purport && /opt/purport/bin/pip install --no-cache-dir '/source[home-assistant]'
# Numba's cache goes by the times of files, which an image keeps only in whole seconds.
RUN cd /opt/purport/lib/python3*/site-packages/purport \
    && find . -name '*.py' -exec touch -d 2020-01-01 {} + && python -m compileall -q -f .

FROM python:3.13-slim-bookworm
COPY --from=build /opt/purport /opt/purport
# Kernels that are compiled for any processor of the architecture stay valid on the machine that runs them.
ENV PATH=/opt/purport/bin:$PATH NUMBA_CACHE_DIR=/var/cache/purport NUMBA_CPU_NAME=generic
RUN useradd --uid 10001 --no-create-home purport && install -d -o purport /data /var/cache/purport
USER 10001
RUN python -m purport.cli.container rehearse
EXPOSE 10500
ENTRYPOINT ["python", "-m", "purport.cli.container"]
