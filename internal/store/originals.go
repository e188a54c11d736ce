package store

import (
	"bytes"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/klauspost/compress/zstd"

	"github.com/tare/tare/internal/jsontree"
	"github.com/tare/tare/strategies"
)

// Local is the identity of the user who runs tare: that of stdio sessions,
// hooks and `tare expand`.
const Local = ""

// errFull refuses an original that eviction cannot make room for.
var errFull = errors.New("full of originals used within the last day (raise TARE_STORE_MB, or see 'tare prune --help')")

// Originals returns one identity's originals. Its handles open for no other.
func (s *Store) Originals(identity string) strategies.Store {
	return originals{s, identity}
}

type originals struct {
	*Store
	identity string
}

func (o originals) Put(handle string, original strategies.Original) error {
	result := original.Result.JSON()
	digest := sha256.Sum256(result)
	body, err := encode(origin{original.Server, original.Arguments, original.Strategy}, result)
	if err != nil {
		return err
	}
	return o.write(func(tx *sql.Tx) error {
		stored, err := o.renew(tx, handle)
		switch {
		case errors.Is(err, sql.ErrNoRows):
		case err == nil && !bytes.Equal(stored, digest[:]):
			return fmt.Errorf("handle %s holds another result", handle)
		default:
			return err
		}
		if err := o.makeRoom(tx, int64(len(body))); err != nil {
			return err
		}
		now := o.now()
		_, err = tx.Exec(`INSERT INTO originals (identity, handle, tool, readonly, digest, size, used, expires) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
			o.identity, handle, original.Tool, original.ReadOnly, digest[:], len(body), now.UnixMilli(), now.Add(o.limits.Retention).UnixMilli())
		if err == nil {
			_, err = tx.Exec(`INSERT INTO bodies VALUES (last_insert_rowid(), ?)`, body)
		}
		return err
	})
}

// renew counts a handle as used now, and returns its digest. A longer
// retention that another process granted stays.
func (o originals) renew(tx *sql.Tx, handle string) (digest []byte, err error) {
	now := o.now()
	err = tx.QueryRow(`UPDATE originals SET used = ?, expires = max(expires, ?) WHERE identity = ? AND handle = ? RETURNING digest`,
		now.UnixMilli(), now.Add(o.limits.Retention).UnixMilli(), o.identity, handle).Scan(&digest)
	return digest, err
}

// makeRoom removes what has expired, then the least recently used originals
// until size more bytes fit. If they cannot, the rollback restores them all.
func (s *Store) makeRoom(tx *sql.Tx, size int64) error {
	if _, err := tx.Exec(`DELETE FROM originals WHERE expires <= ?`, s.now().UnixMilli()); err != nil {
		return err
	}
	for {
		var occupied int64
		if err := tx.QueryRow(`SELECT bytes FROM occupied`).Scan(&occupied); err != nil || occupied+size <= s.limits.MaxBytes {
			return err
		}
		evicted, err := affected(tx.Exec(`DELETE FROM originals WHERE id = (SELECT id FROM originals WHERE used < ? ORDER BY used LIMIT 1)`,
			s.now().Add(-day).UnixMilli()))
		if err != nil {
			return err
		}
		if evicted == 0 {
			return errFull
		}
	}
}

func affected(result sql.Result, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (o originals) Get(handle string) (strategies.Original, error) {
	var original strategies.Original
	var expired bool
	err := o.read(func(db *sql.DB) error {
		var body []byte
		err := db.QueryRow(`
			SELECT tool, readonly, expires <= ?3, body FROM originals JOIN bodies ON original = id WHERE identity = ?1 AND handle = ?2
			UNION ALL
			SELECT tool, readonly, true, NULL FROM tombstones WHERE identity = ?1 AND handle = ?2`,
			o.identity, handle, o.now().UnixMilli()).Scan(&original.Tool, &original.ReadOnly, &expired, &body)
		if err != nil || expired {
			return err
		}
		return decode(body, &original)
	})
	if expired || errors.Is(err, sql.ErrNoRows) {
		return strategies.Original{}, strategies.GoneError{Tool: original.Tool, ReadOnly: original.ReadOnly}
	}
	if err != nil {
		return strategies.Original{}, err
	}
	// A store that takes no writes still gives its originals back.
	_ = o.write(func(tx *sql.Tx) error {
		_, err := o.renew(tx, handle)
		return err
	})
	return original, nil
}

// An origin is the first line of a body.
type origin struct {
	Server    string `json:"server"`
	Arguments string `json:"arguments"`
	Strategy  string `json:"strategy"`
}

// The constructors fail only on wrong options. An idle proxy lets both pools go.
var (
	compressors = sync.Pool{New: func() any {
		encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithAllLitEntropyCompression(true),
			zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<19))
		return encoder
	}}
	decompressors = sync.Pool{New: func() any {
		decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(1<<30))
		return decoder
	}}
)

func encode(from origin, result []byte) ([]byte, error) {
	line, err := json.Marshal(from, jsontree.Lenient)
	if err != nil {
		return nil, err
	}
	compressor := compressors.Get().(*zstd.Encoder)
	defer compressors.Put(compressor)
	return compressor.EncodeAll(append(append(line, '\n'), result...), nil), nil
}

func decode(body []byte, into *strategies.Original) error {
	decompressor := decompressors.Get().(*zstd.Decoder)
	defer decompressors.Put(decompressor)
	data, err := decompressor.DecodeAll(body, nil)
	if err != nil {
		return err
	}
	line, result, _ := bytes.Cut(data, []byte("\n"))
	var from origin
	if err := json.Unmarshal(line, &from); err != nil {
		return err
	}
	into.Server, into.Arguments, into.Strategy = from.Server, from.Arguments, from.Strategy
	into.Result, err = strategies.ParseResult(result)
	return err
}
