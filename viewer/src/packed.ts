/** The content of the element `id`, which holds it deflated and in base64. */
export async function unpack(id: string): Promise<ArrayBuffer> {
  const holder = document.getElementById(id);
  if (!holder) throw new Error("the file is incomplete");
  const text = atob(holder.textContent);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).arrayBuffer();
}
