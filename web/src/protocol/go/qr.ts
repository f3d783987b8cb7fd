// Code generated from core/share/qr by `go run ./internal/tsgen`. DO NOT EDIT.

export interface Code {
  size: number;
  path: string;
}
