package audio

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"crosstalk/audio/internal/codec"
)

// file is one sound file and its decoder.
type file struct {
	codec.Decoder
	handle *os.File
}

// openRegular refuses pipes and devices, on which a read could wait for ever.
func openRegular(path string) (*os.File, int64, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, 0, unreadable(err)
	case !info.Mode().IsRegular():
		return nil, 0, errors.New("it is not a regular file; save the recording to one")
	case info.Size() == 0:
		return nil, 0, errors.New("the file is empty; download or export it again")
	}
	handle, err := os.Open(path)
	if err != nil {
		return nil, 0, unreadable(err)
	}
	return handle, info.Size(), nil
}

func unreadable(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("it cannot be opened (%w); check that it is there and that you may read it", err)
}

func openFile(ctx context.Context, path string, part codec.Part) (*file, error) {
	handle, size, err := openRegular(path)
	if err != nil {
		return nil, err
	}
	decoder, err := codec.Open(ctx, codec.File{Path: path, SectionReader: io.NewSectionReader(handle, 0, size)}, part)
	if err != nil {
		return nil, errors.Join(err, handle.Close())
	}
	f := &file{Decoder: decoder, handle: handle}
	if f.Format().Frames == 0 {
		return nil, errors.Join(errors.New("the file has a header but no audio; download or export it again"), f.Close())
	}
	return f, nil
}

func (f *file) Close() error { return errors.Join(f.Decoder.Close(), f.handle.Close()) }

// IsSound reports whether the file at path starts like a sound file, whatever its name.
func IsSound(path string) bool {
	handle, _, err := openRegular(path)
	if err != nil {
		return false
	}
	head, readErr := io.ReadAll(io.LimitReader(handle, codec.HeadSize))
	return errors.Join(readErr, handle.Close()) == nil && codec.Recognise(head)
}
