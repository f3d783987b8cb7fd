/** Copies the text of a field, and says whether it could. Plain HTTP has no `navigator.clipboard`, and this works on both. */
export function copyField(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  field.select();
  return document.execCommand("copy");
}
