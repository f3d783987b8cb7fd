package logs

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
)

// A .wandb file is LevelDB's log format (doc/log_format.md) after a header, with IEEE checksums: blocks of chunks, of which
// one or several make a record.
const (
	blockBytes  = 32 << 10
	chunkHeader = 7 // a checksum, a length and a kind
)

const (
	wholeChunk = 1 + iota
	firstChunk
	middleChunk
	lastChunk
)

// readChunks passes on each record of a log, of which in starts at an offset. After damage it carries on at the next block.
// It returns where the last whole record ends.
func (f *file) readChunks(in content, offset int64, use func(record []byte)) (end int64) {
	var joined []byte // the chunks so far of a long record
	for end = offset; ; {
		room := int(blockBytes - offset%blockBytes)
		block, err := in.Peek(room)
		used := 0
		for room-used >= chunkHeader && len(block)-used >= chunkHeader {
			chunk := block[used:]
			size := chunkHeader + int(binary.LittleEndian.Uint16(chunk[4:]))
			if size > len(chunk) && size <= room-used {
				break
			}
			if size > len(chunk) || crc32.ChecksumIEEE(chunk[chunkHeader-1:size]) != binary.LittleEndian.Uint32(chunk) {
				if slices.ContainsFunc(chunk, func(b byte) bool { return b != 0 }) { // a writer may pad a block with zeros
					f.problems.Lose(0, "bytes %d to %d are damaged and are left out", offset+int64(used), offset+int64(len(block)))
				}
				used, joined, end = len(block), nil, offset+int64(len(block))
				break
			}
			used += size
			switch kind, data := chunk[chunkHeader-1], chunk[chunkHeader:size]; {
			case kind == wholeChunk:
				use(data)
				joined = nil
			case kind == firstChunk:
				joined = append([]byte{}, data...)
			case joined == nil: // its start was damaged
			case len(joined) > maxRecordBytes:
				f.problems.Lose(0, "%v, and is left out", tooLarge("a record is longer than", maxRecordBytes, "one record"))
				joined = nil
			case kind == middleChunk:
				joined = append(joined, data...)
			case kind == lastChunk:
				use(append(joined, data...))
				joined = nil
			}
			if joined == nil {
				end = offset + int64(used)
			}
		}
		if err != nil {
			f.reportEnd(end, used < len(block) && room-used >= chunkHeader || joined != nil, err)
			return end
		}
		_, _ = in.Discard(room)
		offset += int64(room)
	}
}

// reportEnd says what was lost where the records of a binary log stop.
func (f *file) reportEnd(offset int64, cut bool, err error) {
	switch {
	case !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF):
		f.problems.Lose(0, "reading stops at byte %d: %v", offset, err)
	case cut && !f.isGrowing():
		f.endsBadly = true
		f.problems.Lose(0, "the last record, at byte %d, is incomplete and is left out", offset)
	}
}
