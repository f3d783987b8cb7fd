// Small files of meshes.

export const OBJ = Buffer.from("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n");
/** One triangle, after a header of 80 bytes and the count. */
export const STL = Buffer.concat([
  Buffer.alloc(80),
  Buffer.from(Uint32Array.of(1).buffer),
  Buffer.from(Float32Array.of(0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1).buffer),
  Buffer.alloc(2),
]);
export const TEXT_STL = Buffer.from(
  "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1e0 0 0\nvertex 0 1 0\nendloop\nendfacet\nendsolid a\n",
);
export const TEXTURED_OBJ = Buffer.from(
  "mtllib a.mtl\no a\nv 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nv 1 1 0\nvt 0 0\nvn 0 0 1\nusemtl m\nf 1/1/1 2/1/1 4/1/1 3/1/1\ng b\nf -1 -2 -3\nl 1 2\n",
);
