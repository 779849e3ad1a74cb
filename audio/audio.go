// Package audio opens a recorded call as two tracks, the caller's and the
// agent's, and reads any span of them without holding the call in memory.
//
// Errors give the cause and the cure. They leave naming the file to the caller,
// who knows what the user calls it.
package audio

import (
	"errors"
	"fmt"
	"time"
)

// Source says where a call's two voices are.
type Source struct {
	Path string
	// CallerChannel and AgentChannel count from 0, the left channel.
	CallerChannel, AgentChannel int
}

// Warning describes damage that did not prevent reading.
type Warning struct {
	Code    string // stable, for programs: "truncated"
	Message string
}

// Recording is an open call. It is not safe for concurrent use.
type Recording struct {
	source Source
	file   *file
}

// Open reads a recording's header. The caller must close it.
func Open(source Source) (*Recording, error) {
	file, err := openFile(source.Path)
	if err != nil {
		return nil, err
	}
	if err := checkChannels(source, file.Format().Channels); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return &Recording{source: source, file: file}, nil
}

func checkChannels(source Source, channels int) error {
	switch {
	case channels == 1:
		return errors.New("it has one channel, so the voices cannot be told apart; export the call with two")
	case source.CallerChannel == source.AgentChannel:
		return errors.New("the caller and the agent are given the same channel; give each their own")
	case min(source.CallerChannel, source.AgentChannel) < 0, max(source.CallerChannel, source.AgentChannel) >= channels:
		return fmt.Errorf("it has only %d channels; choose the caller's and the agent's among those", channels)
	}
	return nil
}

// Close releases the recording's files.
func (r *Recording) Close() error { return r.file.Close() }

// Rate is the number of frames a second. A frame is one sample of each track.
func (r *Recording) Rate() int { return r.file.Format().Rate }

// Frames is the recording's length.
func (r *Recording) Frames() int64 { return r.file.Format().Frames }

// Duration is the recording's length in time.
func (r *Recording) Duration() time.Duration {
	return time.Duration(float64(r.Frames()) / float64(r.Rate()) * float64(time.Second))
}

// Warnings lists the damage met so far.
func (r *Recording) Warnings() []Warning {
	var warnings []Warning
	for _, damage := range r.file.Damage() {
		warnings = append(warnings, Warning(damage))
	}
	return warnings
}

// ReadAt fills caller and agent with the samples from frame start on. They must
// be equally long, but either may be nil. Full scale is 1. Frames before the
// recording's start or past its end are silence.
func (r *Recording) ReadAt(caller, agent []float32, start int64) error {
	channels := make([][]float32, r.file.Format().Channels)
	channels[r.source.CallerChannel], channels[r.source.AgentChannel] = caller, agent
	return r.file.readPadded(channels, start, max(len(caller), len(agent)))
}
