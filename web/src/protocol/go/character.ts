// Code generated from core/sim/character by `go run ./internal/tsgen`. DO NOT EDIT.

export interface Body {
  name: string;
  mass: number;
  inertia: [number, number, number];
  shapes: Shape[];
}

export interface Character {
  version: number;
  name: string;
  world: World;
  collisions: {
    body_pairs: [number, number][];
  };
  bodies: Body[];
  joints: Joint[];
}

export interface Joint {
  name: string;
  parent: number;
  child: number;
  parent_offset: [number, number, number];
  child_offset?: [number, number, number];
  axes: [[number, number, number], [number, number, number], [number, number, number]];
  limits_deg: [[number, number], [number, number], [number, number]];
  action_index: number[];
  kp: number;
  kd: number;
  damping: number;
}

export interface Shape {
  kind: string;
  centre?: [number, number, number];
  a?: [number, number, number];
  b?: [number, number, number];
  radius?: number;
  half_size?: [number, number, number];
}

export interface World {
  gravity: [number, number, number];
  control_dt: number;
  substeps: number;
  friction: number;
  linear_damping: number;
  angular_damping: number;
  elasticity: number;
  joint_scale_position: number;
  joint_scale_angle: number;
  contact_scale: number;
  action_scale_rad: number;
  upright_heights: [number, number];
}
