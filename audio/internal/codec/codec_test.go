package codec

import (
	"bytes"
	"io"
	"slices"
	"testing"
	"time"
)

// silentMP3Frame is 36 ms of MPEG 2 at 16 kHz and 32 kbit/s.
var silentMP3Frame = append([]byte{0xFF, 0xF3, 0x48, 0x00}, make([]byte, 140)...)

func openBytes(t *testing.T, data []byte) (Decoder, error) {
	t.Helper()
	t.Setenv("PATH", "")
	return Open(t.Context(), File{SectionReader: io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data)))}, Part{0, time.Minute})
}

func TestMP3WithAHoleSaysSo(t *testing.T) {
	frames := bytes.Repeat(silentMP3Frame, 10)
	for name, test := range map[string]struct {
		between []byte
		damage  int
	}{
		"a tag":   {[]byte("ID3\x04\x00\x00\x00\x00\x00\x02ab"), 0},
		"rubbish": {[]byte("rubbish"), 1},
	} {
		decoder, err := openBytes(t, slices.Concat(frames, test.between, frames))
		if err != nil {
			t.Fatal(err)
		}
		if want := int64(20*576 - 1105); decoder.Format().Frames != want || len(decoder.Damage()) != test.damage {
			t.Errorf("%s: %d frames, want %d; damage %v", name, decoder.Format().Frames, want, decoder.Damage())
		}
		if err := decoder.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestOpusDuration(t *testing.T) {
	for packet, want := range map[string]int64{"": 0, "\x08": 960, "\x19": 5760, "\x78": 960, "\x80": 120, "\xfb\x03": 2880, "\xfb": 0} {
		if got := opusDuration([]byte(packet)); got != want {
			t.Errorf("%x lasts %d frames, want %d", packet, got, want)
		}
	}
}

func FuzzOpen(f *testing.F) {
	f.Add(bytes.Repeat(silentMP3Frame, 4))
	f.Add(append([]byte("\xff\xf3\x48\x00"+string(make([]byte, 17))+"Info\x00\x00\x00\x01\x00\x00\x00\x03LAME"), bytes.Repeat(silentMP3Frame, 4)[37:]...))
	f.Add([]byte("fLaC\x80\x00\x00\x22"))
	f.Add([]byte("OggS" + string(make([]byte, 24)) + "OpusHead"))
	f.Fuzz(func(t *testing.T, data []byte) {
		decoder, err := openBytes(t, data)
		if err != nil {
			return
		}
		if err := decoder.Format().Check(); err != nil {
			t.Errorf("opened past the limits: %v", err)
		}
		if err := decoder.Close(); err != nil {
			t.Error(err)
		}
	})
}
