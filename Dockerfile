FROM python:3.13-slim-trixie

# For backup and restore. It must be at least as new as the server.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends postgresql-client \
    && rm -rf /var/lib/apt/lists/*

# PyPI's torch brings 3 GB of CUDA. For a GPU: --build-arg TORCH_INDEX=https://pypi.org/simple
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
COPY requirements.txt /source/
RUN pip install --no-cache-dir --index-url "$TORCH_INDEX" "$(grep ^torch= /source/requirements.txt)" \
    && pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && useradd --create-home levelchat \
    && install --directory --owner levelchat /data

USER levelchat
WORKDIR /data
ENV LEVELCHAT_HOME=/data HF_HOME=/data/cache/hub
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["levelchat"]
CMD ["serve", "--host", "0.0.0.0"]
