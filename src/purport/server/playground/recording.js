// Records from the microphone or opens a file, and hands on the sound as WAV.

import { $ } from "./elements.js";

const RATE = 16000;
const LONGEST = 30; // seconds from the microphone
let recorder;

async function asWav(sound) {
  const decoded = await new OfflineAudioContext(1, 1, RATE).decodeAudioData(await sound.arrayBuffer());
  const channels = Array.from({ length: decoded.numberOfChannels }, (_, at) => decoded.getChannelData(at));
  const samples = Int16Array.from(channels[0], (_, at) => {
    const mean = channels.reduce((sum, channel) => sum + channel[at], 0) / channels.length;
    return 32767 * Math.max(-1, Math.min(1, mean));
  });
  const size = samples.byteLength;
  const format = [Uint32Array.of(16), Uint16Array.of(1, 1), Uint32Array.of(RATE, 2 * RATE), Uint16Array.of(2, 16)];
  const parts = ["RIFF", Uint32Array.of(36 + size), "WAVEfmt ", ...format, "data", Uint32Array.of(size), samples];
  return new Blob(parts, { type: "audio/wav" });
}

async function record(take) {
  const stream = await navigator.mediaDevices.getUserMedia({ audio: true });
  recorder = new MediaRecorder(stream);
  const timer = setTimeout(() => recorder.stop(), 1000 * LONGEST);
  recorder.ondataavailable = ({ data }) => {
    clearTimeout(timer);
    for (const track of stream.getTracks()) track.stop();
    $("record").textContent = "Record";
    $("record").classList.remove("recording");
    take(data);
  };
  recorder.start();
  $("record").textContent = "Stop";
  $("record").classList.add("recording");
}

export function onRecording(listener) {
  const complain = (message) => () => { $("problem").textContent = message; };
  const take = (sound) => asWav(sound).then(listener, complain("This browser cannot read that as sound."));
  let starting = false;
  $("record").onclick = async () => {
    if (recorder?.state === "recording") return recorder.stop();
    if (starting) return;
    starting = true;
    await record(take).catch(complain(
      "The browser gave no microphone. Allow it for this page, which must be on localhost or HTTPS, or open a recording.",
    ));
    starting = false;
  };
  $("audio").onchange = async ({ target }) => {
    if (target.files.length) await take(target.files[0]);
    target.value = "";
  };
}
