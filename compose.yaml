# Put HASS_SERVER and HASS_TOKEN in a file named .env, and run `docker compose up -d`.
services:
  purport:
    build: .
    restart: unless-stopped
    environment:
      HASS_SERVER: ${HASS_SERVER:?Set it to an address such as http://192.168.1.10:8123}
      HASS_TOKEN: ${HASS_TOKEN:?Set it to a long-lived access token}
      MUSIC_ASSISTANT_URL: ${MUSIC_ASSISTANT_URL:-}
      MUSIC_ASSISTANT_TOKEN: ${MUSIC_ASSISTANT_TOKEN:-}
    ports:
      # Wyoming has no token. Set WYOMING_HOST only if Home Assistant is on another machine or network.
      - ${WYOMING_HOST:-127.0.0.1}:10500:10500
    volumes:
      - models:/data
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
volumes:
  models:
