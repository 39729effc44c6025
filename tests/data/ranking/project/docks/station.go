package docks

import (
	"errors"
	"sort"
	"time"
)

const HeartbeatTimeout = 90 * time.Second

// Station is a row of docks at one address.
type Station struct {
	Name     string
	Docks    []Dock
	LastSeen time.Time
}

// Dock holds one bicycle.
type Dock struct {
	Bike   string
	Locked bool
}

func (s *Station) FreeDocks() (free int) {
	for _, dock := range s.Docks {
		if dock.Bike == "" {
			free++
		}
	}
	return free
}

func (s *Station) IsOffline(now time.Time) bool {
	return now.Sub(s.LastSeen) > HeartbeatTimeout
}

func (s *Station) RecordHeartbeat(now time.Time) {
	s.LastSeen = now
}

func (d *Dock) Release() error {
	if d.Bike == "" {
		return errors.New("nothing is parked here")
	}
	d.Bike, d.Locked = "", false
	return nil
}

func (d *Dock) Accept(bike string) error {
	if d.Bike != "" {
		return errors.New("slot already occupied")
	}
	d.Bike, d.Locked = bike, true
	return nil
}

// PlanRebalancing pairs the fullest stations with the emptiest, for the van to move bicycles.
func PlanRebalancing(all []Station) (from, to Station) {
	sort.Slice(all, func(i, j int) bool { return all[i].FreeDocks() < all[j].FreeDocks() })
	return all[0], all[len(all)-1]
}
