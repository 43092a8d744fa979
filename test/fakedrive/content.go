package fakedrive

import (
	"crypto/md5"
	"encoding/binary"
	"io"
	"math/rand/v2"
	"strings"
	"sync"
)

// content is the bytes of a file or the text of a document. It never changes.
type content struct {
	text string
	size int64
	md5  [md5.Size]byte
	// generated content is computed from its seed whenever it is read.
	generated bool
	seed      uint64
}

func textContent(text string) content {
	return content{text: text, size: int64(len(text)), md5: md5.Sum([]byte(text))}
}

func generatedContent(size int64, seed uint64) content {
	c := content{size: size, generated: true, seed: seed}
	hash := md5.New()
	_, _ = io.Copy(hash, c.open())
	hash.Sum(c.md5[:0])
	return c
}

func (c content) open() *io.SectionReader {
	if c.generated {
		return io.NewSectionReader(pattern(c.seed), 0, c.size)
	}
	return io.NewSectionReader(strings.NewReader(c.text), 0, c.size)
}

// blockSize is prime, so that no client's ranges line up with it.
const blockSize = 4093

var noise = sync.OnceValue(func() []byte {
	block := make([]byte, blockSize)
	_, _ = rand.NewChaCha8([32]byte{}).Read(block)
	return block
})

// pattern is endless noise. Each block starts with the seed and its own number,
// so a range that lands in the wrong place changes the checksum.
type pattern uint64

func (seed pattern) ReadAt(p []byte, offset int64) (int, error) {
	var block [blockSize]byte
	copy(block[:], noise())
	binary.LittleEndian.PutUint64(block[:], uint64(seed))
	for done := 0; done < len(p); {
		at := offset + int64(done)
		binary.LittleEndian.PutUint64(block[8:], uint64(at/blockSize))
		done += copy(p[done:], block[at%blockSize:])
	}
	return len(p), nil
}
