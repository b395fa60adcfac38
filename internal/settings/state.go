package settings

import (
	"crypto/sha256"
	"fmt"

	"github.com/reconcilelint/reconcilelint/internal/report/accept"
	"github.com/reconcilelint/reconcilelint/internal/smallfile"
)

// State returns a text that changes whenever the settings file for dir does, or the baseline that it names. The go
// command and golangci-lint cache findings and know of neither file, so their keys are made to include it.
//
// A file that cannot be read is a state like any other: it is reported with the packages that it applies to.
func State(dir string) string {
	path, data, err := Find(dir)
	state := fmt.Sprintf("%q %x %v\n", path, sha256.Sum256(data), err)
	if s, err := parseFile(path, data); err == nil {
		state += s.PathState()
	}
	return state
}

// PathState is the part of [State] that the text of the settings does not decide.
func (s *Settings) PathState() string {
	if s.Baseline == "" {
		return fmt.Sprintf("%q\n", s.Dir)
	}
	data, err := smallfile.ReadRegular(s.BaselineFile(), accept.MaxSize)
	return fmt.Sprintf("%q %x %v\n", s.Dir, sha256.Sum256(data), err)
}
