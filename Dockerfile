FROM node:20-slim AS build
WORKDIR /app
COPY . .
RUN npm ci --ignore-scripts && npm run build && npm prune --omit=dev --ignore-scripts

FROM node:20-slim
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist
RUN chmod +x /app/dist/cli/okfhub.js \
  && ln -s /app/dist/cli/okfhub.js /usr/local/bin/okfhub \
  && install -d -o node -g node -m 700 /data
USER node
ENV OKFHUB_CONFIG_DIR=/data OKFHUB_NAME=Owner
VOLUME /data
EXPOSE 4680
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:4680/healthz').then((r) => process.exit(r.ok ? 0 : 1))"]
ENTRYPOINT ["okfhub", "--json", "up", "--host", "0.0.0.0", "--no-invite"]
CMD ["--public-url", "http://localhost:4680"]
