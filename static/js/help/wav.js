// From whatever the browser records to mono, 16-bit WAV.

const HEADER_BYTES = 44;

export async function asWav(recorded, { sampleRate, maxSeconds }) {
  const encoded = await recorded.arrayBuffer();
  // Decoding resamples to the context's rate.
  const sound = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(encoded);
  const channels = Array.from({ length: sound.numberOfChannels }, (_, n) => sound.getChannelData(n));
  const length = Math.min(sound.length, sampleRate * maxSeconds);
  const file = new DataView(new ArrayBuffer(HEADER_BYTES + 2 * length));
  const bytes = new Uint8Array(file.buffer);
  const label = (at, text) => bytes.set(new TextEncoder().encode(text), at);

  label(0, "RIFF");
  file.setUint32(4, bytes.length - 8, true);
  label(8, "WAVEfmt ");
  file.setUint32(16, 16, true); // The length of this chunk
  file.setUint16(20, 1, true); // Uncompressed
  file.setUint16(22, 1, true); // Channels
  file.setUint32(24, sampleRate, true);
  file.setUint32(28, 2 * sampleRate, true); // Bytes a second
  file.setUint16(32, 2, true); // Bytes a sample
  file.setUint16(34, 16, true); // Bits a sample
  label(36, "data");
  file.setUint32(40, 2 * length, true);
  for (let index = 0; index < length; index++) {
    const mean = channels.reduce((sum, channel) => sum + channel[index], 0) / channels.length;
    file.setInt16(HEADER_BYTES + 2 * index, Math.max(-1, Math.min(mean, 1)) * 0x7fff, true);
  }
  return bytes;
}
