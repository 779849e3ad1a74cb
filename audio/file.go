package audio

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"crosstalk/audio/internal/pcm"
	"crosstalk/audio/internal/wav"
)

// file is one sound file and its decoder.
type file struct {
	pcm.Decoder
	handle *os.File
}

func openFile(path string) (*file, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, unreadable(err)
	case !info.Mode().IsRegular(): // opening a pipe would wait for ever
		return nil, errors.New("it is not a regular file; save the recording to one")
	case info.Size() == 0:
		return nil, errors.New("the file is empty; download or export it again")
	}
	handle, err := os.Open(path)
	if err != nil {
		return nil, unreadable(err)
	}
	decoder, err := wav.Open(handle, info.Size())
	if err == nil && decoder.Format().Frames == 0 {
		err = errors.New("the file has a header but no audio; download or export it again")
	}
	if err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	return &file{Decoder: decoder, handle: handle}, nil
}

func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("it cannot be opened (%w); check that it is there and that you may read it", err)
}

func (f *file) Close() error { return f.handle.Close() }

// readPadded is ReadAt for any range: what lies outside the file is silence.
// It reslices the elements of channels.
func (f *file) readPadded(channels [][]float32, start int64, count int) error {
	from := min(max(-start, 0), int64(count))
	to := min(max(f.Format().Frames-start, from), int64(count))
	for c, samples := range channels {
		if samples != nil {
			clear(samples[:from])
			clear(samples[to:])
			channels[c] = samples[from:to]
		}
	}
	if from == to {
		return nil
	}
	return f.ReadAt(channels, start+from, int(to-from))
}
