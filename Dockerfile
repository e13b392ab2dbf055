# Two images: the emulator (the default, last stage) and Terraform behind Fauxzure's guards (--target terraform).
FROM node:26-trixie-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && mkdir /package && cp -r package.json LICENSE dist data /package

FROM node:26-trixie-slim AS base
COPY --from=build /package /opt/fauxzure
RUN chmod +x /opt/fauxzure/dist/cli.cjs \
  && ln -s /opt/fauxzure/dist/cli.cjs /usr/local/bin/fauxzure \
  && install -d -o node -g node /data
ENV FAUXZURE_HOME=/data/keys FAUXZURE_CACHE_DIR=/data/cache
VOLUME /data

FROM base AS terraform
# Modules are fetched with git.
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates git && rm -rf /var/lib/apt/lists/*
COPY --from=hashicorp/terraform:1.15.5 /bin/terraform /usr/local/bin/terraform
USER node
WORKDIR /project
ENTRYPOINT ["fauxzure", "run", "--state", "/data/state", "--", "terraform"]

FROM base AS emulator
USER node
EXPOSE 4580
HEALTHCHECK --interval=5s --timeout=3s --start-period=10s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:4580/_fauxzure/health').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["fauxzure", "serve", "--host", "0.0.0.0", "--state", "/data/state"]
