/** A safetensors file, which only the Go core reads. */
export interface Policy {
  name: string;
  about: string;
  file: Blob;
}
