package fleet

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"golang.org/x/sync/errgroup"
)

// A worker is present while an activity that it started on its own queue runs.
// The server ends that when the worker's heartbeats stop, and can list them.

// present returns the workers of one remote. It asks for the offers of only those
// that known does not have.
func present(ctx context.Context, c client.Client, prefix string, known func(name string) (Offer, bool)) (offers []Offer, err error) {
	listing, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	list, err := c.ListActivities(listing, client.ListActivitiesOptions{
		Query: fmt.Sprintf("ActivityType = %q AND ExecutionStatus = 'Running' AND ActivityId STARTS_WITH %q", presenceActivity, prefix),
	})
	if err != nil {
		return nil, err
	}
	var fresh []string
	for info, err := range list.Results {
		if err != nil {
			return nil, err
		}
		if offer, ok := known(strings.TrimPrefix(info.ActivityID, prefix)); ok {
			offers = append(offers, offer)
		} else if !slices.Contains(fresh, info.ActivityID) {
			fresh = append(fresh, info.ActivityID)
		}
	}

	var mu sync.Mutex
	var group errgroup.Group
	group.SetLimit(16)
	for _, id := range fresh {
		group.Go(func() error {
			offer, ok, err := offerOf(ctx, c, id)
			mu.Lock()
			defer mu.Unlock()
			if ok {
				offers = append(offers, offer)
			}
			return err
		})
	}
	err = group.Wait()
	slices.SortFunc(offers, func(a, b Offer) int { return strings.Compare(a.Name, b.Name) })
	return offers, err
}

// offerOf reports false for a presence that has ended, which the list can lag behind.
func offerOf(ctx context.Context, c client.Client, id string) (offer Offer, ok bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	found, err := c.GetActivityHandle(client.GetActivityHandleOptions{ActivityID: id}).Describe(ctx, client.DescribeActivityOptions{IncludeInput: true})
	if err != nil || found.Status != enums.ACTIVITY_EXECUTION_STATUS_RUNNING {
		return offer, false, err
	}
	err = found.GetInput(&offer)
	return offer, err == nil, err
}

// Workers returns those that serve a remote now.
func Workers(ctx context.Context, address, remoteURL string) ([]Offer, error) {
	c, err := dial(address, "")
	if err != nil {
		return nil, err
	}
	defer c.Close()
	return present(ctx, c, queuePrefix(remoteURL), func(string) (Offer, bool) { return Offer{}, false })
}
