// Code generated from core/sim/scene by `go run ./internal/tsgen`. DO NOT EDIT.

export interface Body {
  mass: number;
  centre: [number, number, number];
  geoms: Geom[];
  stand_ins?: Geom[];
}

export interface Geom {
  shape: string;
  size: [number, number, number];
  pos: [number, number, number];
  quat: [number, number, number, number];
  rgba?: [number, number, number, number];
  mesh?: Mesh;
}

export interface Mesh {
  path: string;
  scale: [number, number, number];
  ref_pos: [number, number, number];
  ref_quat: [number, number, number, number];
}

export interface Scene {
  name: string;
  bodies: Body[];
  root: number;
  roams: boolean;
  floor?: number;
  size: number;
}
