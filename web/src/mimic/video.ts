import { download } from "../ui/download";

/** In order of preference: slides and phones play MP4 with H.264 most widely. */
const formats = ["video/mp4;codecs=avc1", "video/webm;codecs=vp9", "video/webm"];
const BITS_PER_SECOND = 6e6;

/** Records what is drawn on a canvas, until the returned function is called, which saves the file. */
export function recordVideo(canvas: HTMLCanvasElement, name: string, onFailure: (message: string) => void): () => void {
  const mimeType = formats.find((format) => window.MediaRecorder?.isTypeSupported(format));
  if (!mimeType) throw new Error("This browser cannot record video.");
  const stream = canvas.captureStream();
  const recorder = new MediaRecorder(stream, { mimeType, videoBitsPerSecond: BITS_PER_SECOND });
  const parts: Blob[] = [];
  recorder.ondataavailable = ({ data }) => parts.push(data);
  recorder.onstop = () => {
    for (const track of stream.getTracks()) track.stop();
    const file = new Blob(parts);
    if (file.size === 0) onFailure("No picture was recorded. Keep the view on show while it records.");
    else download(`${name}.${mimeType.includes("mp4") ? "mp4" : "webm"}`, file);
  };
  recorder.start();
  return () => recorder.stop();
}
