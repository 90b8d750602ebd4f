FROM python:3.11-slim-bookworm AS build
WORKDIR /source
COPY . .
RUN grep == requirements.txt > pins.txt \
    && python -m venv --without-pip /opt/siteaudit \
    && pip --python /opt/siteaudit/bin/python install --no-cache-dir --constraint pins.txt ".[pdf]"

FROM python:3.11-slim-bookworm
# For PDF reports.
RUN apt-get update \
    && apt-get install -y --no-install-recommends \
        fonts-dejavu-core libharfbuzz-subset0 libpango-1.0-0 libpangoft2-1.0-0 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --create-home --home-dir /var/lib/siteaudit siteaudit
COPY --from=build /opt/siteaudit /opt/siteaudit
ENV PATH=/opt/siteaudit/bin:$PATH SITEAUDIT_STATE_DIR=/var/lib/siteaudit
USER 10001
WORKDIR /var/lib/siteaudit
# It is also the home folder, where the embedded model is kept once downloaded.
VOLUME /var/lib/siteaudit
EXPOSE 8000
HEALTHCHECK --start-period=30s CMD ["python", "-c", \
    "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:8000/readyz')"]
CMD ["siteaudit", "serve", "--host", "0.0.0.0"]
