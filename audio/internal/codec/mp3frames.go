package codec

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
)

const (
	mp3HeaderSize   = 4
	maxMP3FrameSize = 1441
	// An MP3 decoder's filters delay the audio by this many frames.
	mp3DecoderDelay = 529
	// So does LAME, by far the commonest encoder, where no tag says otherwise.
	usualEncoderDelay = 576
)

// mp3Header is the header of an MPEG audio layer III frame.
type mp3Header struct {
	rate, channels int
	size           int // bytes, with the header
	samples        int // for each channel
	sideInfo       int // bytes
}

func parseMP3Header(b []byte) (mp3Header, bool) {
	const layer3 = 1
	if len(b) < mp3HeaderSize || b[0] != 0xFF || b[1]&0xE0 != 0xE0 || b[1]>>1&3 != layer3 {
		return mp3Header{}, false
	}
	rateDivisor := [4]int{4, 0, 2, 1}[b[1]>>3&3] // MPEG 2.5, reserved, 2, 1
	rate, bitrateIndex := [4]int{44100, 48000, 32000, 0}[b[2]>>2&3], b[2]>>4
	if rateDivisor == 0 || rate == 0 || bitrateIndex == 0 || bitrateIndex == 15 {
		return mp3Header{}, false
	}
	h := mp3Header{rate: rate / rateDivisor, channels: 2, samples: 576}
	if b[3]>>6 == 3 {
		h.channels = 1
	}
	kilobits := [15]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}[bitrateIndex]
	h.sideInfo = 1 + 8*h.channels
	if rateDivisor == 1 {
		kilobits = [15]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}[bitrateIndex]
		h.samples, h.sideInfo = 1152, 2+15*h.channels
	}
	h.size = h.samples/8*kilobits*1000/h.rate + int(b[2]>>1&1)
	return h, true
}

// startsMP3 reports whether b starts with two frames that agree. One header
// alone turns up by chance in any binary data.
func startsMP3(b []byte) bool {
	first, ok := parseMP3Header(b)
	if !ok {
		return false
	}
	second, ok := parseMP3Header(b[min(first.size, len(b)):])
	return ok && second.rate == first.rate
}

func isMP3(head []byte) bool { return startsMP3(bytes.TrimLeft(head, "\x00")) }

// mp3Frames reads a file's frames, and nothing that lies between them.
type mp3Frames struct {
	source  *bufio.Reader
	header  mp3Header // of the first frame
	pending []byte
	skipped bool // something other than a tag lay between two frames
}

func newMP3Frames(file File) *mp3Frames {
	return &mp3Frames{source: bufio.NewReaderSize(io.NewSectionReader(file, 0, file.Size()), 1<<16)}
}

// next returns a frame, valid until the next call.
func (f *mp3Frames) next() ([]byte, error) {
	for lost := false; ; {
		ahead, err := f.source.Peek(maxMP3FrameSize + mp3HeaderSize)
		if len(ahead) < mp3HeaderSize {
			return nil, err
		}
		header, ok := parseMP3Header(ahead)
		if ok && (f.header.rate == 0 || header.rate == f.header.rate) && (!lost || startsMP3(ahead)) {
			if header.size > len(ahead) {
				return nil, io.ErrUnexpectedEOF
			}
			if f.header.rate == 0 {
				f.header = header
			} else if lost {
				f.skipped = true
			}
			_, err := f.source.Discard(header.size)
			return ahead[:header.size], err
		}
		tag := id3Size(ahead)
		lost = lost || tag == 0
		if _, err := f.source.Discard(max(tag, 1)); err != nil {
			return nil, err
		}
	}
}

func (f *mp3Frames) Read(p []byte) (n int, err error) {
	if len(f.pending) == 0 {
		f.pending, err = f.next()
	}
	n = copy(p, f.pending)
	f.pending = f.pending[n:]
	return n, err
}

func (f *mp3Frames) damage() error {
	if f.skipped {
		return errors.New("there is a gap between its frames")
	}
	return nil
}

// mp3Tag is what an encoder wrote into a first, silent frame.
type mp3Tag struct {
	present bool
	delay   int64 // frames to drop from the start of the decoded audio
	length  int64 // frames of real audio, or 0
}

// parseMP3Tag reads a Xing or Info tag, and the LAME extension after it.
func parseMP3Tag(frame []byte, header mp3Header) mp3Tag {
	tag := mp3Tag{delay: usualEncoderDelay + mp3DecoderDelay}
	body := frame[min(mp3HeaderSize+header.sideInfo, len(frame)):]
	if len(body) < 12 || (string(body[:4]) != "Xing" && string(body[:4]) != "Info") {
		return tag
	}
	tag.present = true
	flags, frames, extension := body[7], int64(binary.BigEndian.Uint32(body[8:])), 8
	for bit, size := range []int{4, 4, 100, 4} { // frame count, byte count, seek table, quality
		if flags>>bit&1 == 1 {
			extension += size
		}
	}
	const gapsOffset = 21 // two 12-bit numbers: delay and padding
	if len(body) < extension+gapsOffset+3 || body[extension] == 0 {
		return tag
	}
	gaps := body[extension+gapsOffset:]
	delay, padding := int64(gaps[0])<<4|int64(gaps[1]>>4), int64(gaps[1]&0x0F)<<8|int64(gaps[2])
	tag.delay = delay + mp3DecoderDelay
	if flags&1 == 1 {
		tag.length = max(frames*int64(header.samples)-delay-padding, 0)
	}
	return tag
}
