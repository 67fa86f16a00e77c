# Makes this folder a Home Assistant add-on, built from the Dockerfile beside it.
name: Purport
slug: purport
version: "0.1.0"
description: A local conversation agent that takes rewordings and misheard names.
arch: [amd64, aarch64]
homeassistant: "2026.12.0"
homeassistant_api: true
discovery: [wyoming]
map:
  - type: homeassistant_config # for custom_sentences
    read_only: true
options: {}
schema:
  language: str?
  music_assistant_url: url?
  music_assistant_token: password?
