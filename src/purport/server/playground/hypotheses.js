// Reads an n-best list as people paste it.

// A number that is set off by a mere space must be negative, or it could be a word of the request.
const NUMBER = String.raw`\d+(?:\.\d+)?(?:e[-+]?\d+)?`;
const SCORED = [
  String.raw`^(?<text>.*?)\s*\t\s*(?<score>-?${NUMBER})$`,
  String.raw`^(?<score>-?${NUMBER})\s*\t\s*(?<text>.*)$`,
  String.raw`^(?<text>.*?)[\s,;]+(?<score>-${NUMBER})$`,
  String.raw`^(?<score>-${NUMBER})[\s,;]+(?<text>.*)$`,
].map((source) => new RegExp(source, "i"));

export function readHypotheses(pasted) {
  if (/^\s*(\[\s*["{]|\{)/.test(pasted)) return fromJson(pasted);
  const lines = pasted.split("\n").map((line) => line.trim()).filter(Boolean);
  for (const pattern of SCORED) {
    const found = lines.map((line) => pattern.exec(line)?.groups);
    if (found.every(Boolean)) return found.map(({ text, score }) => ({ text, score: Number(score) }));
  }
  return lines;
}

function fromJson(pasted) {
  try {
    const value = JSON.parse(pasted);
    return (value.nbest ?? value).map((each) => (typeof each === "string" ? each : { text: each.text.trim(), score: each.score }));
  } catch {
    throw new Error('This starts like JSON, but is no list of texts or of {"text": ..., "score": ...}.');
  }
}
