// H.264 from the browser's own encoder. src/platform/browser/h264.rs declares these functions, and Shoal writes the MP4.

// The baseline profile keeps its frames in order. Each name ends in a level, and a higher level allows more pixels.
const CODECS = [
  { codec: "avc1.42001f", blocks: 3600, blocksPerSecond: 108_000 },
  { codec: "avc1.42002a", blocks: 8704, blocksPerSecond: 522_240 },
  { codec: "avc1.420034", blocks: Infinity, blocksPerSecond: Infinity },
];
// A dense flock needs several times the bits of an ordinary video.
const BITS_PER_PIXEL = 0.4;
const MOST_QUEUED = 2;

// The first sequence parameter set and the first picture parameter set of an AVCDecoderConfigurationRecord.
function parameterSets(description) {
  const record = new Uint8Array(description ?? []);
  let at = 5;
  const firstOfList = () => {
    const sets = [];
    for (let left = record[at++] & 0x1f; left > 0; left--) {
      const length = (record[at] << 8) | record[at + 1];
      sets.push(record.slice(at + 2, at + 2 + length));
      at += 2 + length;
    }
    return sets[0] ?? new Uint8Array();
  };
  return { sequenceParameters: firstOfList(), pictureParameters: firstOfList() };
}

class Video {
  added = 0;
  encoded = [];
  // Ends a wait for room in the encoder's queue.
  resume = () => {};

  constructor(config) {
    this.config = config;
    this.encoder = new VideoEncoder({
      output: (chunk, { decoderConfig } = {}) => {
        const bytes = new Uint8Array(chunk.byteLength);
        chunk.copyTo(bytes);
        this.encoded.push({ bytes, isKeyFrame: chunk.type === "key", ...parameterSets(decoderConfig?.description) });
      },
      error: (error) => {
        this.error = error;
        this.resume();
      },
    });
    this.encoder.ondequeue = () => this.resume();
    this.encoder.configure(config);
  }

  load(rgba) {
    this.picture = rgba.slice();
  }

  async encode() {
    while (this.encoder.encodeQueueSize >= MOST_QUEUED && !this.error) {
      await new Promise((resolve) => (this.resume = resolve));
    }
    if (this.error) throw this.error;
    const { width, height, framerate } = this.config;
    const timestamp = Math.round((1e6 * this.added) / framerate);
    const frame = new VideoFrame(this.picture, { format: "RGBX", codedWidth: width, codedHeight: height, timestamp });
    this.encoder.encode(frame, { keyFrame: this.added++ % framerate === 0 });
    frame.close();
    return this.encoded.splice(0);
  }

  async flush() {
    if (this.error) throw this.error;
    await this.encoder.flush();
    return this.encoded.splice(0);
  }

  close() {
    if (this.encoder.state !== "closed") this.encoder.close();
  }
}

export async function openVideo(width, height, framerate) {
  const blocks = Math.ceil(width / 16) * Math.ceil(height / 16);
  const { codec } = CODECS.find((level) => blocks <= level.blocks && blocks * framerate <= level.blocksPerSecond);
  const bitrate = Math.ceil(BITS_PER_PIXEL * width * height * Math.min(framerate, 60));
  const config = { codec, width, height, framerate, bitrate, latencyMode: "quality", avc: { format: "avc" } };
  if (!window.VideoEncoder || !(await VideoEncoder.isConfigSupported(config)).supported) {
    throw new Error(`this browser has no H.264 encoder for ${width}x${height}, so record a GIF or a smaller size`);
  }
  return new Video(config);
}
